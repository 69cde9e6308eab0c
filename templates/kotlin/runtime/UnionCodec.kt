package runtime

/** A branch of a union whose type, such as a string or a list, cannot implement the union's interface. */
abstract class WrapperModel : CompositeModel() {
    abstract val value: Any?

    final override fun toTree(): Any? = treeOf(value)

    final override fun toTree(walk: Walk): Any? = plain(value, walk, native = true)
}

/** Picks one branch and never backtracks: by [tag] if the value has it, else by kind and guard. */
abstract class UnionCodec<T : WireModel>(
    typeKey: String?,
    version: String,
    private val tag: String? = null,
) : DefinitionCodec<T>(typeKey, version) {
    protected inner class Branch internal constructor(
        internal val codec: TreeCodec<T>,
        internal val tags: Array<out String>,
        internal val kinds: Set<JsonKind>,
        internal val guard: TreeCheck?,
    )

    // Lazy, because the branches' classes may be waiting for this one to initialise.
    private val all by lazy(LazyThreadSafetyMode.PUBLICATION) { branches() }
    private val byTag by lazy(LazyThreadSafetyMode.PUBLICATION) { all.flatMap { b -> b.tags.map { it to b } }.toMap() }

    protected abstract fun branches(): List<Branch>

    protected fun branch(
        codec: TreeCodec<T>,
        vararg tags: String,
        kinds: Set<JsonKind> = emptySet(),
        guard: TreeCheck? = null,
    ): Branch = Branch(codec, tags, kinds, guard)

    protected fun <V> wrapped(
        inner: TreeCodec<V>,
        wrap: (V) -> T,
    ): TreeCodec<T> = codec { tree, walk -> wrap(inner.read(tree, walk)) }

    final override fun readBody(
        tree: Any?,
        walk: Walk,
    ): T = choose(tree, walk).codec.read(tree, walk)

    private fun choose(
        tree: Any?,
        walk: Walk,
    ): Branch {
        if (tag != null && tree is Map<*, *> && tree.containsKey(tag)) return byTag[textOf(tree[tag])] ?: throw badTag(tag)
        val kind = kindOf(tree)
        return all.firstOrNull { kind in it.kinds && it.guard?.fault(tree, walk) == null }
            ?: throw if (tag != null && tree is Map<*, *>) badTag(tag) else invalid("matches no branch of the union")
    }

    private fun badTag(tag: String) = invalid("the tag \"$tag\" must be one of ${byTag.keys.joinToString()}").under(tag)
}
