"""The records that pass between a notation and the engines that test it."""
