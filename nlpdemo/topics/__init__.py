"""One package for each subject: its algorithms, its networks and the results that they give."""
