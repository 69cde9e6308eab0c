package usage

import com.sun.management.ThreadMXBean
import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Assertions.assertFalse
import org.junit.jupiter.api.Assertions.assertTrue
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows
import org.junit.jupiter.api.assertTimeoutPreemptively
import protocols.contract.Item
import protocols.names.RepeatsCodec
import protocols.nested.Chain
import protocols.nested.Converter
import protocols.nested.Fork
import protocols.runtime.*
import protocols.runtime.CodecException.Kind.INVALID
import protocols.runtime.CodecException.Kind.RANGE
import protocols.supervisor.Message
import protocols.supervisor.XComResult
import java.lang.management.ManagementFactory
import java.time.Duration
import kotlin.random.Random

class LimitsTest {
    private fun chain(
        depth: Int,
        end: Map<String, Any?> = emptyMap(),
        beside: Map<String, Any?> = emptyMap(),
    ) = (2..depth).fold(end) { inner, _ -> mapOf("next" to inner) + beside }

    private fun readers(depth: Int): List<() -> Any?> =
        listOf(
            { Chain.fromJson("{\"next\":".repeat(depth - 1) + "{}" + "}".repeat(depth - 1)) },
            { Chain.fromMessagePack(bytes("81 a4 6e657874".repeat(depth - 1) + "80")) },
            { Chain.fromTree(chain(depth)) },
            { Codecs.JSON.fromTree(chain(depth)) },
            { Converter.convert(chain(depth), "2", "1", "Chain") },
            { (2..depth).fold(Chain()) { inner, _ -> Chain(next = inner) }.toJson() },
        )

    @Test
    fun `nesting stops past 128`() {
        readers(128).forEach { it() }
        for (read in readers(129) + readers(100_000)) assertFails(RANGE, "") { read() }
    }

    @Test
    fun `a cycle is too deep, however it branches`() {
        val cycle = LinkedHashMap<String, Any?>()
        listOf("next", "c", "b", "a").forEach { cycle[it] = cycle }
        assertFails(RANGE, "") { Chain.fromTree(cycle) }
        assertFails(RANGE, "") { Codecs.JSON.fromTree(cycle) }
        assertFails(RANGE, "") { Converter.convert(cycle, "2", "1", "Chain") }
        assertFails(RANGE, "") { XComResult("k", cycle).toMessagePack() }
        val items = ArrayList<Any?>()
        items += XComResult("k", items)
        assertFails(RANGE, "") { JsonTree.write(items) }
    }

    @Test
    fun `a header that claims a huge length allocates nothing`() {
        val thread = ManagementFactory.getThreadMXBean() as ThreadMXBean
        val allocated = { thread.getThreadAllocatedBytes(thread.allThreadIds).sum() }
        val before = allocated()
        for (header in listOf("db", "c6", "c9", "dd", "df")) {
            for (length in listOf("7ffffff0", "ffffffff")) assertFails(INVALID, "") { MessagePackTree.parse(bytes(header + length + "01")) }
        }
        assertTrue(allocated() - before < 50_000_000)
    }

    @Test
    fun `damaged MessagePack gives a message or a codec error`() {
        val whole = XComResult("名前", listOf(1.5, -1, Long.MAX_VALUE, mapOf("é" to null), "😀".repeat(9))).toMessagePack()
        val random = Random(0)
        val failures =
            List(20_000) {
                val damaged = whole.copyOf(whole.size - random.nextInt(3))
                repeat(2) { damaged[random.nextInt(damaged.size)] = random.nextInt().toByte() }
                runCatching { Message.fromMessagePack(damaged) }.exceptionOrNull()?.javaClass
            }
        assertEquals(setOf(null, CodecException::class.java), failures.toSet())
    }

    /** Trying both branches at each of 100 levels would never end. */
    @Test
    fun `nested untagged unions are not exponential`() {
        val beside = mapOf("right" to 1L)
        val valid = chain(100, beside, beside)
        assertEquals(valid, Fork.fromTree(valid).toTree())
        assertThrows<CodecException> { Fork.fromTree(chain(100, emptyMap(), beside + ("left" to 1))) }
        assertEquals(valid, Converter.convert(valid, "2", "1", "Fork").value)
        assertThrows<RefusedException> { Converter.convert(chain(100, mapOf("right" to -1), beside + ("left" to 1)), "2", "1", "Fork") }
    }

    @Test
    fun `a long text does not overflow the stack of a pattern`() {
        val text = "abc".repeat(50_000)
        assertEquals(text, RepeatsCodec.fromTree(text))
        assertFails(INVALID, "") { RepeatsCodec.fromTree(text + "b") }
    }

    /** "Aa" and "BB" have one hash. Comparing each item with each would take minutes. */
    @Test
    fun `items whose hashes collide are told apart quickly`() {
        val texts = (1..16).fold(listOf("")) { all, _ -> all.flatMap { listOf(it + "Aa", it + "BB") } }
        val numbers = List(texts.size) { (it.toLong() shl 32) + (it xor texts[0].hashCode()).toUInt().toLong() }
        assertTimeoutPreemptively(Duration.ofSeconds(30)) {
            for (marks in listOf(texts, numbers, texts + numbers, texts.map(::listOf), numbers.map { mapOf("n" to it) })) {
                assertEquals(marks, Item.fromJson(Item(1, marks = marks).toJson()).marks)
                assertFails(INVALID, "/marks") { Item(1, marks = marks + listOf(marks[7])).toJson() }
            }
        }
    }

    @Test
    fun `errors never quote the value`() {
        val texts =
            listOf(
                """{"type": "hunter2"}""",
                """{"type": "GetVariable", "key": hunter2}""",
                """{"type": "GetVariable", "key": ["hunter2"]}""",
                """{"type": "SucceedTask", "end_date": "hunter2"}""",
                """{"type": "TaskState", "state": "hunter2"}""",
            )
        for (text in texts) assertFalse("hunter2" in assertThrows<CodecException> { Message.fromJson(text) }.stackTraceToString())
    }
}
