"""The Graph type, random ensembles and file formats."""
