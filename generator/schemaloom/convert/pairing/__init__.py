"""The first pass: pairs the types of two versions, and sketches the steps for each pair."""
