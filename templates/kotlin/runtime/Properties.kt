package runtime

// A model with more properties than a JVM constructor takes holds them by name.

@Suppress("UNCHECKED_CAST")
fun <T> propertyOf(
    byName: Map<String, Any?>,
    name: String,
    unset: Any?,
): T = byName.getOrDefault(name, unset) as T

fun <T> requiredPropertyOf(
    byName: Map<String, Any?>,
    name: String,
): T {
    check(name in byName) { "$name is required, but was never set" }
    return propertyOf(byName, name, null)
}
