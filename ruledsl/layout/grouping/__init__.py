"""Builds the O-tree by perceptual grouping (Feldman and Sanger, The Text Mining Handbook, VI.7).

A reader supplies each page's `pieces` in any order. Those that fit together become `lines`, white gutters part them
into `columns`, and lines that fit together become `blocks`. `tree` writes the text and the annotations over it.
Distances are in ems, the size of the type, so that points and pixels are treated alike.
"""
