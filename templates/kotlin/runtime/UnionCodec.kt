package runtime

import java.util.concurrent.ConcurrentHashMap

/** A branch of a union whose type, such as a string or a list, cannot implement the union's interface. */
abstract class WrapperModel(
    union: UnionCodec<*>,
) : CompositeModel(union) {
    abstract val value: Any?

    final override fun toTree(): Any? = treeOf(this)

    final override fun view(): Any? = value
}

/** Picks one branch and never backtracks: by [tag] if the value has it, else by kind and guard. */
abstract class UnionCodec<T : WireModel>(
    typeKey: String?,
    version: String,
    private val tag: String? = null,
) : LazyCodec<T>(typeKey, version) {
    protected abstract fun declare(branches: BranchTable<T>)

    final override fun body(): TreeCodec<T> = UnionBody(tag, BranchTable<T>().also(::declare).all)

    /** A union's branches, in the order in which they are tried. */
    class BranchTable<T : WireModel> internal constructor() {
        internal val all = ArrayList<UnionBranch<T>>()

        /** The [fallback] takes an object with a tag that no other branch has. */
        fun add(
            codec: TreeCodec<T>,
            vararg tags: String,
            kinds: Set<JsonKind> = emptySet(),
            guard: TreeCheck? = null,
            fallback: Boolean = false,
        ) {
            all += UnionBranch(codec, tags, kinds, guard, fallback)
        }

        /** A branch whose values stand in a class of their own. */
        inline fun <V, reified W : T> wrap(
            codec: TreeCodec<V>,
            noinline wrapper: (V) -> W,
            vararg tags: String,
            kinds: Set<JsonKind> = emptySet(),
            guard: TreeCheck? = null,
        ): Unit = add(WrapperCodec(W::class.java, codec, wrapper), *tags, kinds = kinds, guard = guard)
    }
}

@PublishedApi
internal class WrapperCodec<V, W>(
    private val type: Class<W>,
    private val inner: TreeCodec<V>,
    private val wrapper: (V) -> W,
) : TreeCodec<W>() {
    override fun owns(member: WireModel): Boolean = type.isInstance(member)

    override fun read(input: WireInput): W = wrapper(inner.read(input))

    @Suppress("UNCHECKED_CAST")
    override fun write(
        value: W,
        output: WireOutput<*>,
    ) = inner.write((value as WrapperModel).value as V, output)
}

internal class UnionBranch<T>(
    val codec: TreeCodec<T>,
    val tags: Array<out String>,
    val kinds: Set<JsonKind>,
    val guard: TreeCheck?,
    val isFallback: Boolean,
)

/** [T] has no bound, since before JDK 23 it is slow to cast one object to two interfaces in turn. */
internal class UnionBody<T : Any>(
    val tag: String?,
    val branches: List<UnionBranch<T>>,
) : TreeCodec<T>() {
    private val byTag = branches.flatMap { branch -> branch.tags.map { it to branch } }.toMap()
    private val fallback = branches.find { it.isFallback }
    private val byKind = JsonKind.entries.map { kind -> branches.filter { kind in it.kinds }.toTypedArray() }.toTypedArray()
    private val writers = ConcurrentHashMap<Class<*>, TreeCodec<T>>()
    private val objects = ObjectReader(this)

    override fun owns(member: WireModel): Boolean = branches.any { it.codec.owns(member) }

    override fun read(input: WireInput): T {
        val start = input.value as? Unread ?: return choose(input.value, input.walk).codec.read(input)
        val tree = input.raw()
        if (tree !is Unread) return choose(tree, input.walk).codec.read(input)
        if (start == Unread.OBJECT && tag != null) return objects.read(input)
        val first = byKind[(if (start == Unread.OBJECT) JsonKind.OBJECT else JsonKind.ARRAY).ordinal].firstOrNull()
        return when {
            first != null && first.guard == null -> first.codec.read(input)
            start == Unread.OBJECT -> objects.read(input)
            else -> read(TreeInput(input.readTree(), input.walk))
        }
    }

    override fun write(
        value: T,
        output: WireOutput<*>,
    ) {
        val writer = writers[value.javaClass] ?: writerOf(value).also { writers[value.javaClass] = it }
        writer.write(value, output)
    }

    fun choose(
        tree: Any?,
        walk: Walk,
    ): UnionBranch<T> {
        if (tag != null && tree is Map<*, *> && tree.containsKey(tag)) {
            return byTag[textOf(walk.open(tree[tag]))] ?: fallback ?: throw badTag()
        }
        return kindOf(tree)?.let { kind -> byKind[kind.ordinal].find { it.guard?.fault(tree, walk) == null } }
            ?: throw if (tag != null && tree is Map<*, *>) badTag() else invalid("matches no branch of the union")
    }

    private fun badTag() = invalid("the tag \"$tag\" must be one of ${byTag.keys.joinToString()}").under("$tag")

    private fun writerOf(member: T): TreeCodec<T> {
        val own = branches.filter { it.codec.owns(member as WireModel) }
        val only = own.singleOrNull()?.takeIf { tag == null || RecordBranch.of(it, tag)?.hasConstantTag == true }
        return only?.codec?.actual() ?: Ambiguous(own)
    }

    /** Writes a class that does not by itself settle which branch a reader will take. */
    private inner class Ambiguous(
        private val own: List<UnionBranch<T>>,
    ) : TreeCodec<T>() {
        override fun read(input: WireInput): T = this@UnionBody.read(input)

        override fun write(
            value: T,
            output: WireOutput<*>,
        ) {
            val view = output.walk.open(value)
            val fitting = own.singleOrNull() ?: own.find { it.guard?.fault(view, output.walk) == null } ?: own.first()
            fitting.codec.write(value, output)
            val hasTag = tag != null && view is Map<*, *> && view.containsKey(tag)
            if (choose(view, output.walk) !in own && hasTag) throw invalid("is the tag of another branch").under("$tag")
        }
    }
}
