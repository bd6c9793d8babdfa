"""`make bench`: times Volery beside its peers, and writes the results into the manual."""
