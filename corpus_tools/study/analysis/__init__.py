"""`study analyze`: reliability, rank-sum tests, regression and histograms of genericity ratings."""
