"""What results show: ratings, intervals and sequential tests."""
