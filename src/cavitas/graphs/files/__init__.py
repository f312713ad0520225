"""Graph files.

`reading` and `writing` are the entry points, and `formats` lists the formats, which have a module each. Text
goes from a `source` through a `table` to `fields`, which `numerals` and `vertices` convert many at a time.
"""
