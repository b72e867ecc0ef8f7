"""After how many periods each factor acts, and the delay line that shifts it there."""
