"""What a plan starts from, whatever the scenario: streams, past intakes, inputs and fees."""
