"""One module or folder for each format. GraphML, GML and graph6 go through `via_networkx`."""
