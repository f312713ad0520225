"""Fields to numbers and vertices, and back, many at a time in NumPy. The speed of files comes from here."""
