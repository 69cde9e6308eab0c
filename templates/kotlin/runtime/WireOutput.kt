package runtime

import com.fasterxml.jackson.core.io.SerializedString
import java.math.BigDecimal
import java.math.BigInteger

private const val MOST_USUAL = 32

/** A text that is read and written often, such as a field's key, with its encodings. */
internal class KnownText(
    given: String,
    usual: Collection<String> = emptyList(),
) {
    /** Interned like the keys that Jackson reads, which makes comparing them quickest. */
    @JvmField val text = given.intern()

    /** The few texts that stand at this key, such as tags. A reader that meets one need not build it. */
    @JvmField val usualValues: Array<KnownText>? = if (usual.size in 1..MOST_USUAL) usual.map { KnownText(it) }.toTypedArray() else null

    @JvmField val chars = text.toCharArray()

    @JvmField val json = SerializedString(text)

    @JvmField val jsonKey = "\"${String(json.asQuotedChars())}\":".toByteArray()

    @JvmField val jsonValue = "\"${String(json.asQuotedChars())}\",".toByteArray()

    @JvmField val utf8 = text.toByteArray()
}

/** A sink of tokens: JSON, MessagePack or a tree. It refuses text that is not Unicode. */
internal abstract class WireOutput<out R> {
    @JvmField val walk = Walk(isTyped = true)

    abstract fun nil()

    abstract fun boolean(value: Boolean)

    abstract fun long(value: Long)

    abstract fun unsigned(value: BigInteger)

    abstract fun double(value: Double)

    abstract fun decimal(value: BigDecimal)

    abstract fun string(value: String)

    open fun string(value: KnownText): Unit = string(value.text)

    abstract fun key(key: String)

    open fun key(key: KnownText): Unit = key(key.text)

    abstract fun startObject(size: Int)

    abstract fun startArray(size: Int)

    abstract fun end(what: Unread)

    protected abstract fun result(): R

    /** Writes one whole message. */
    fun <T> write(
        codec: TreeCodec<T>,
        value: T,
    ): R {
        withinStack { codec.write(value, this) }
        return result()
    }

    inline fun inObject(
        size: Int,
        write: () -> Unit,
    ) = walk.inside {
        startObject(size)
        write()
        end(Unread.OBJECT)
    }

    inline fun inArray(
        size: Int,
        write: () -> Unit,
    ) = walk.inside {
        startArray(size)
        write()
        end(Unread.ARRAY)
    }
}

internal class TreeOutput : WireOutput<Any?>() {
    private class Level(
        val parent: Level?,
        val entries: LinkedHashMap<String, Any?>? = null,
        val items: ArrayList<Any?>? = null,
    )

    private var level = Level(null, items = ArrayList(1))
    private var key = ""

    private fun add(value: Any?) {
        val entries = level.entries
        if (entries != null) entries[key] = value else level.items?.add(value)
    }

    override fun nil() = add(null)

    override fun boolean(value: Boolean) = add(value)

    override fun long(value: Long) = add(value)

    override fun unsigned(value: BigInteger) = add(numberOf(value))

    override fun double(value: Double) = add(value)

    override fun decimal(value: BigDecimal) = add(value)

    override fun string(value: String) = add(unicode(value))

    override fun key(key: String) {
        this.key = unicode(key)
    }

    override fun startObject(size: Int) {
        level = Level(level, entries = LinkedHashMap<String, Any?>().also(::add))
    }

    override fun startArray(size: Int) {
        level = Level(level, items = ArrayList<Any?>(size).also(::add))
    }

    override fun end(what: Unread) {
        level = checkNotNull(level.parent)
    }

    override fun result(): Any? = level.items?.single()
}
