"""The stated limits. Input past one gets a quick refusal."""

FILE_BYTES = 32 * 2**20
FILE_DEPTH = 128
FILE_VALUES = 1_000_000
"""Values in one file, counted after YAML aliases are expanded."""
REFERENCE_CHAIN = 100
"""`$ref`, `allOf`, `anyOf` and `oneOf` steps that apply to one and the same value."""
CONTAINER_CHAIN = 256
"""Named lists, maps, tuples and unions that hold one another, with no record between."""
EXPANSION = 2_000
"""Types that merging `allOf`, `anyOf` and `oneOf` may add to those that a snapshot spells out."""
RECURSION = 10_000
"""Python frames. Passes recurse for each link in a chain of lists and unions."""
MESSAGE_DEPTH = 128
"""Objects and arrays inside one another, in every generated decoder and converter."""
