"""Graph files. `reading` picks the format; `table` splits text into rows for all of them."""
