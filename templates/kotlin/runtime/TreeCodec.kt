package runtime

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside
import com.fasterxml.jackson.annotation.JsonCreator
import com.fasterxml.jackson.core.JsonProcessingException

/** Reads and writes values of type [T], and checks them both ways. Faults are [CodecException]s. */
abstract class TreeCodec<out T> internal constructor(
    @JvmField internal val shortcut: ScalarShortcut? = null,
) {
    internal abstract fun read(input: WireInput): T

    internal abstract fun write(
        value: @UnsafeVariance T,
        output: WireOutput<*>,
    )

    /** The codec that does the work, if this one only names it. */
    internal open fun actual(): TreeCodec<T> = this

    /** All the texts that it reads, if it knows them. */
    internal open fun texts(): List<String> = emptyList()

    /** Whether a union's member is of the type that this codec reads. */
    internal open fun owns(member: WireModel): Boolean = false

    fun fromTree(tree: Any?): T = readTree(tree, mayBeRounded = false)

    fun fromJson(text: String): T = streamed({ JsonInput.of(text).whole(::read) }) { JsonTree.parse(text) }

    fun fromJson(utf8: ByteArray): T = streamed({ JsonInput.of(utf8).whole(::read) }) { JsonTree.parse(utf8) }

    /** A stream stops at whichever fault it meets. The first one in the schema's order, and its pointer, come from a tree. */
    internal inline fun streamed(
        read: () -> @UnsafeVariance T,
        parse: () -> Any?,
    ): T =
        try {
            withinStack(read)
        } catch (_: CodecException) {
            fromTree(parse())
        } catch (_: JsonProcessingException) {
            fromTree(parse())
        }

    internal fun readTree(
        tree: Any?,
        mayBeRounded: Boolean,
    ): T =
        try {
            withinStack { read(TreeInput(tree, mayBeRounded = mayBeRounded)) }
        } catch (_: CodecException) {
            // A parser reports depth before any other fault, and a tree must get the same answer.
            if (isTooDeep(tree)) throw tooDeep()
            val ordered = TreeInput(tree, isOrdered = true, mayBeRounded = mayBeRounded)
            withinStack { runCatching { read(ordered) }.getOrElse { throw if (it is CodecException) ordered.locate(it) else it } }
        }
}

/** The codec of one definition of one version. With no [typeKey], a message's tag tells its type. */
abstract class DefinitionCodec<T>(
    val typeKey: String?,
    val version: String,
) : TreeCodec<T>() {
    /** What the schema asks beyond the type. */
    protected open fun check(): TreeCheck? = null

    /** Sends Jackson 3 through a codec. It ignores Jackson 2's deserializers, but shares these annotations. */
    @JacksonAnnotationsInside
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    annotation class JacksonCreator

    /** For Jackson 3, which has read the tree by its own settings. */
    protected fun fromJackson(tree: Any?): T = readTree(tree, mayBeRounded = true)

    fun toTree(value: T): Any? = TreeOutput().write(this, value)

    fun toJson(value: T): String = JsonOutput.text().write(this, value)

    fun toJsonBytes(value: T): ByteArray = JsonOutput.utf8().write(this, value)
}

/** A definition whose codec is built on first use, because those that it needs may be waiting for it to initialise. */
abstract class LazyCodec<T>(
    typeKey: String?,
    version: String,
) : DefinitionCodec<T>(typeKey, version) {
    @Volatile private var built: TreeCodec<T>? = null

    internal abstract fun body(): TreeCodec<T>

    final override fun actual(): TreeCodec<T> = built ?: build().also { built = it }

    final override fun read(input: WireInput): T = actual().read(input)

    final override fun write(
        value: T,
        output: WireOutput<*>,
    ) = actual().write(value, output)

    final override fun owns(member: WireModel): Boolean = actual().owns(member)

    private fun build(): TreeCodec<T> = check()?.let { CheckedCodec(body(), it) } ?: body()
}

/** The codec of a type alias. */
abstract class AliasCodec<T>(
    typeKey: String?,
    version: String,
) : LazyCodec<T>(typeKey, version) {
    protected abstract fun target(): TreeCodec<T>

    final override fun body(): TreeCodec<T> = target().actual()
}

/** A condition on a plain tree, or on what a [Walk] shows of a typed value. */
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
    value: Any?,
    walk: Walk,
) {
    fault(walk.open(value), walk)?.let { throw it.toException() }
}
