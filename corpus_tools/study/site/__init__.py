"""`study build`: the static rating site, its instructions and the equivalent Qualtrics survey."""
