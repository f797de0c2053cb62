"""What a computer gives the scenes: threads, files and real tables."""
