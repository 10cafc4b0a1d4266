"""Tests of the harness: scenarios, trials, comparisons, lessons and improvement."""
