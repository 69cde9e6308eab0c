package usage

import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Assertions.assertTrue
import org.junit.jupiter.api.Test
import protocols.contract.Item
import protocols.contract.Log
import protocols.contract.Shape
import protocols.runtime.*
import protocols.runtime.CodecException.Kind.INVALID
import kotlin.random.Random

/** A failed stream is read again as a tree, which would hide a stream that fails for no reason. So these call it directly. */
class StreamingTest {
    private fun <T> TreeCodec<T>.streamJson(json: String): T = JsonInput.of(json.toByteArray()).whole(::read)

    private fun shuffled(
        tree: Any?,
        random: Random,
    ): Any? =
        when (tree) {
            is Map<*, *> -> tree.entries.shuffled(random).associate { it.key to shuffled(it.value, random) }
            is List<*> -> tree.map { shuffled(it, random) }
            else -> tree
        }

    @Test
    fun `a stream gives what a tree gives, in any order of keys`() {
        val random = Random(0)
        var valid = 0
        val refused = ArrayList<String>()
        for (line in checkNotNull(javaClass.getResource("cases.jsonl")).readText().lines().dropLast(1)) {
            val case = mapper.readValue(line, Map::class.java)
            val catalog = Class.forName("${case["package"]}.TypeCatalog").getField("INSTANCE").get(null) as CodecCatalog
            val codec = catalog.codecs.getValue(case["type"] as String)
            repeat(3) {
                val json = mapper.writeValueAsString(shuffled(case["input"], random))
                val expected = runCatching { listOf(codec.fromTree(JsonTree.parse(json))) }.getOrNull()
                val streamed = runCatching { listOf(codec.streamJson(json)) }.getOrNull()
                if (expected != null) valid++
                if (expected != null && streamed == null) refused += line else assertEquals(expected, streamed, line)
                if (expected != null && streamed != null) {
                    val packed = MessagePackTree.write(JsonTree.parse(json))
                    assertEquals(treeOf(expected), treeOf(listOf(MessagePackInput(packed).whole(codec::read))), line)
                }
            }
        }
        assertTrue(valid > 1000)
        assertEquals(emptyList<String>(), refused)
    }

    @Test
    fun `a tag may come last at every level`() {
        val json = """{"parts": [""".repeat(60) + """{"radius": 1, "kind": "circle"}""" + """], "kind": "group"}""".repeat(60)
        assertWrites(json, Shape.streamJson(json))
    }

    @Test
    fun `a field of another branch is kept as an undeclared one`() {
        for (parts in listOf("[1]", """[{"kind": "circle"}]""")) {
            val json = """{"parts": $parts, "kind": "circle"}"""
            assertWrites(json, Shape.fromJson(json))
        }
    }

    @Test
    fun `the last of a repeated key wins`() {
        assertEquals(Item(2), Item.fromJson("""{"qty": 0, "qty": 2}"""))
        assertWrites("""{"kind": "group"}""", Shape.fromJson("""{"kind": "circle", "kind": "group"}"""))
    }

    @Test
    fun `checks judge what was read, and not what the model keeps`() {
        for (entry in listOf("""{"n": 1}""", """{"n": null}""")) assertFails(INVALID, "") { Log.fromJson("""{"entry": $entry}""") }
        assertEquals(1L, Log.streamJson("""{"entry": {"n": 1, "at": null}}""").entry?.n)
    }

    @Test
    fun `bytes must be strict UTF-8`() {
        for (padding in 0..70) {
            val start = ("\"" + "a".repeat(padding)).toByteArray()
            for (hex in listOf("c0af", "e080af", "eda0bdedb880", "f08080af", "f4908080", "80", "c3")) {
                assertFails(INVALID, "") { Codecs.STRING.fromJson(start + bytes(hex + "22" + "20".repeat(padding / 2))) }
            }
            val text = "a".repeat(padding) + "\u0080\u0800\uD7FF\uE000\uD800\uDC00\uDBFF\uDFFF"
            assertEquals(text, Codecs.STRING.streamJson("\"$text\""))
        }
        assertFails(INVALID, "") { Codecs.LONG.fromJson("1".toByteArray(Charsets.UTF_16LE)) }
        assertFails(INVALID, "") { Codecs.STRING.fromMessagePack(bytes("a2 c0af")) }
    }

    @Test
    fun `the shortcut for simple patterns agrees with the JDK`() {
        val random = Random(0)
        val atoms = listOf("a", "[ab]", "[^a]", "\\-", "\\d", "[\\]0-9]", "\\\\", "(a|b)", "-")
        val counts = listOf("", "", "*", "+", "?", "{2}", "{1,}", "{0,2}", "+?")
        repeat(1000) {
            val body = List(random.nextInt(4)) { atoms.random(random) + counts.random(random) }.joinToString("")
            val source = listOf("", "^").random(random) + body + listOf("", "\\z", "z").random(random)
            val (ours, theirs) = regex(source) to Regex(source)
            repeat(50) {
                val text = List(random.nextInt(5)) { "aab-1]\\zé".random(random) }.joinToString("")
                assertEquals(theirs.containsMatchIn(text), ours.isFoundIn(text), "$source on $text")
            }
        }
    }
}
