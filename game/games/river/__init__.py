"""The river: twelve levels with no clock, through which you lead a school from inlet to outlet."""
