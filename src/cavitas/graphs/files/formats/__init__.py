"""One module or folder for each format. `markup` and `via_networkx` hold what several share."""
