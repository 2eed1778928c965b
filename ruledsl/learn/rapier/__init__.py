"""RAPIER, after Califf and Mooney (1999): patterns for a filler and its two sides, from pairs of examples."""
