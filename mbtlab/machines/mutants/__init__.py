"""The mistakes that people make when they implement a state machine."""
