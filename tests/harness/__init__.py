"""What the test harnesses, the benchmark and the demo share."""
