"""Fields to numbers and vertices, many at a time in NumPy. The speed of reading comes from here."""
