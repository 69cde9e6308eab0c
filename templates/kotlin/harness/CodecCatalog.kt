package runtime

/** The codecs of one version of a protocol, by the keys of their types. */
abstract class CodecCatalog(
    val protocol: String,
    val version: String,
) {
    private val byKey by lazy { codecs().associateBy { it.typeKey } }

    /** The one with no key decodes any message. */
    protected abstract fun codecs(): List<DefinitionCodec<*>>

    /** The keys of the types whose whole message may be null. */
    protected open fun nullable(): Set<String> = emptySet()

    /** Decodes a tree with the typed model, and encodes that. */
    fun roundTrip(
        type: String?,
        tree: Any?,
    ): Any? = if (tree == null && type in nullable()) null else treeOf(byKey.getValue(type).fromTree(tree))
}
