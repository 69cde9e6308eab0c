package runtime

/** A model with more properties than a JVM constructor takes. It holds them by name. */
abstract class WideModel(
    protected val byName: Map<String, Any?>,
) : WireModel {
    protected fun <T> requiredProperty(name: String): T {
        check(name in byName) { "$name is required, but was never set" }
        return property(name, null)
    }

    @Suppress("UNCHECKED_CAST")
    protected fun <T> property(
        name: String,
        unset: Any?,
    ): T = byName.getOrDefault(name, unset) as T

    override fun equals(other: Any?): Boolean = other is WideModel && other.javaClass == javaClass && other.toTree() == toTree()

    override fun hashCode(): Int = toTree().hashCode()

    override fun toString(): String = javaClass.simpleName + byName
}
