package runtime

/** Joins values of type [T] and trees of plain maps, lists and scalars. Faults are [CodecException]s. */
abstract class TreeCodec<out T> {
    internal abstract fun read(
        tree: Any?,
        walk: Walk,
    ): T

    fun fromTree(tree: Any?): T =
        try {
            withinStack { read(tree, Walk()) }
        } catch (error: CodecException) {
            // A parser reports depth before any other fault, and a tree must get the same answer.
            throw if (isTooDeep(tree)) tooDeep() else error
        }

    fun fromJson(text: String): T = fromTree(JsonTree.parse(text))

    fun fromJson(utf8: ByteArray): T = fromTree(JsonTree.parse(utf8))
}

/** The codec of one definition of one version. With no [typeKey], a message's tag tells its type. */
abstract class DefinitionCodec<T>(
    val typeKey: String?,
    val version: String,
) : TreeCodec<T>() {
    private val constraint by lazy(LazyThreadSafetyMode.PUBLICATION) { check() }

    /** What the schema asks beyond the type. */
    protected open fun check(): TreeCheck? = null

    internal abstract fun readBody(
        tree: Any?,
        walk: Walk,
    ): T

    final override fun read(
        tree: Any?,
        walk: Walk,
    ): T = readBody(tree, walk).also { constraint?.enforce(tree, walk) }

    fun toTree(value: T): Any? = treeOf(value)

    fun toJson(value: T): String = JsonTree.write(value)
}

/** The codec of a type alias. */
abstract class AliasCodec<T>(
    typeKey: String?,
    version: String,
) : DefinitionCodec<T>(typeKey, version) {
    private val codec by lazy(LazyThreadSafetyMode.PUBLICATION) { target() }

    protected abstract fun target(): TreeCodec<T>

    final override fun readBody(
        tree: Any?,
        walk: Walk,
    ): T = codec.read(tree, walk)
}

/** A condition on a plain tree. */
fun interface TreeCheck {
    fun fault(
        tree: Any?,
        walk: Walk,
    ): Fault?
}

/** Why a [TreeCheck] failed, and the keys and indexes that lead there, innermost first. */
class Fault internal constructor(
    private val reason: String,
    private val path: List<Any> = emptyList(),
) {
    internal fun under(step: Any) = Fault(reason, path + step)

    internal fun toException() = path.fold(invalid(reason), CodecException::under)
}

internal fun TreeCheck.enforce(
    tree: Any?,
    walk: Walk,
) {
    fault(tree, walk)?.let { throw it.toException() }
}
