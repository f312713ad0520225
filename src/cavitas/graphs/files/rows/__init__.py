"""Text as rows and columns, shared by edge lists, Gset, METIS, DIMACS and Matrix Market."""
