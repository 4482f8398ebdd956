"""The models of Kochkina et al., and the search for their sizes."""
