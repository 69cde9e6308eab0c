package usage

import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Assertions.assertFalse
import org.junit.jupiter.api.Assertions.assertNotEquals
import org.junit.jupiter.api.Assertions.assertTrue
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows
import protocols.contract.Item
import protocols.contract.Level
import protocols.contract.Shape
import protocols.contract.State
import protocols.dag.Operator
import protocols.names.Defaults
import protocols.runtime.*
import protocols.runtime.CodecException.Kind.INVALID
import protocols.runtime.CodecException.Kind.RANGE
import protocols.sizes.CodesCodec
import protocols.sizes.Wide
import protocols.supervisor.*
import java.math.BigDecimal
import java.math.BigInteger
import java.time.Duration
import java.time.OffsetDateTime

class ModelsTest {
    private val request = GetXCom(key = "k", dagId = "d", runId = "r", taskId = "t")
    private val required = """"type": "GetXCom", "key": "k", "dag_id": "d", "run_id": "r", "task_id": "t""""
    private val end = OffsetDateTime.parse("2027-01-02T03:04:00.120+05:30")

    @Test
    fun `only what was set is written`() {
        assertWrites("{$required}", request)
        assertWrites("""{$required, "map_index": 0}""", request.withMapIndex(0))
        assertWrites("""{$required, "map_index": null}""", request.withMapIndex(null))
        assertWrites("""{$required, "include_prior_dates": false}""", request.copy(includePriorDates = false))
        assertWrites("""{"task_id": "t", "retries": 0}""", Operator(taskId = "t", retries = 0))
        assertWrites("""{"name": null}""", TaskHandlerParam(name = null))
        assertWrites(
            """{"type": "SucceedTask", "state": "success", "end_date": "2027-01-02T03:04:00.12+05:30",
                "task_outlets": [], "outlet_events": []}""",
            SucceedTask(end, taskOutlets = Present(emptyList()), outletEvents = Present(emptyList())),
        )
    }

    @Test
    fun `task handlers are a typed map of lists`() {
        val unknown = TaskHandlerDeclaration("a", TaskHandlerDeclarationBinding.NAMED, params = null)
        val reply = TaskHandlerParsingResult("f", mapOf("d" to listOf(unknown, unknown.copy(params = emptyList()))))
        val handlers: Map<String, List<TaskHandlerDeclaration>> = TaskHandlerParsingResult.fromJson(reply.toJson()).taskHandlers
        assertEquals(listOf(null, emptyList<TaskHandlerParam>()), handlers.getValue("d").map { it.params })
    }

    @Test
    fun `a when over a union needs no else`() {
        fun kind(binding: TaskArgBinding) =
            when (binding) {
                is LiteralArgBinding -> LiteralArgBinding.KIND
                is XComArgBinding -> XComArgBinding.KIND
                is XComSequenceArgBinding -> XComSequenceArgBinding.KIND
                is TupleArgBinding -> TupleArgBinding.KIND
            }
        for (tag in listOf("literal", "xcom", "sequence", "tuple")) {
            val tree = mapOf("kind" to tag, "name" to "n", "task_id" to "t", "parts" to listOf(XComRef("t").toTree()))
            assertEquals(tag, kind(TaskArgBinding.fromTree(tree)))
        }
    }

    @Test
    fun `a group takes only its own messages`() {
        assertEquals(request, ToSupervisorMessage.fromTree(request.toTree()))
        val error = assertFails(INVALID, "/type") { ToRuntimeMessage.fromTree(request.toTree()) }
        assertTrue("StartupDetails" in error.reason && "GetXCom" !in error.reason)
    }

    @Test
    fun `a MessagePack timestamp is a date-time in UTC`() {
        val packed = bytes("81 a8") + "end_date".toByteArray() + bytes("d7 ff 00000014 0000003c")
        assertEquals(OffsetDateTime.parse("1970-01-01T00:01:00.000000005Z"), SucceedTask.fromMessagePack(packed).endDate)
        assertEquals("1970-01-01T00:01:00Z", Codecs.JSON.fromMessagePack(bytes("d6 ff 0000003c")))
        assertFails(INVALID, "") { MessagePackTree.parse(bytes("c7 0c ff 3b9aca00 0000000000000000")) }
    }

    @Test
    fun `MessagePack keeps a uint64`() {
        val result = XComResult("k", BigInteger("18446744073709551615"))
        assertEquals(result, Message.fromMessagePack(result.toMessagePack()))
    }

    @Test
    fun `durations have a helper`() {
        assertEquals(Duration.ofDays(400).plusMillis(90_500), Durations.parse("P400DT90.5S"))
        assertEquals(Duration.ofSeconds(-90), Durations.parse("-PT90S"))
        assertEquals("-PT1M30.5S", Durations.format(Duration.ofMillis(-90_500)))
        assertFails(INVALID, "") { Durations.parse("P1M") }
        assertFails(RANGE, "") { Durations.parse("PT0.0000000001S") }
    }

    @Test
    fun `the explicit value wins over the overlay, and that over the default`() {
        val site = mapOf("retries" to 3, "queue" to "celery_q")
        val resolve = { task: Operator -> Operator.resolve(task, site).run { listOf(retries, queue, pool) } }
        assertEquals(listOf(3L, "celery_q", "default_pool"), resolve(Operator("t")))
        assertEquals(listOf(0L, "default", "default_pool"), resolve(Operator("t", retries = 0, queue = "default")))
        assertEquals(Present(null), GetXCom.resolve(request.withMapIndex(null), mapOf("map_index" to 2)).mapIndex)
        assertFails(INVALID, "/retries") { Operator.resolve(Operator("t"), mapOf("retries" to "3")) }
    }

    @Test
    fun `defaults have their native types`() {
        val unset = Defaults()
        assertEquals(OffsetDateTime.parse("2026-01-01T00:00Z"), unset.atOrDefault)
        assertEquals(BigInteger("18446744073709551615"), unset.bigOrDefault)
        assertEquals(Long.MIN_VALUE, unset.leastOrDefault)
        assertEquals("red" to "x", unset.colourOrDefault.value to unset.orderOrDefault.id)
        assertEquals(mapOf("a" to listOf(1L, null, emptyMap<String, Any?>())), unset.freeOrDefault)
        assertWrites("{}", unset)
    }

    @Test
    fun `a field table lists the chosen fields`() {
        val rows = Operator.FIELDS.associateBy { it.key }
        assertEquals(FieldInfo("task_id", "taskId", "String", required = true), rows["task_id"])
        assertEquals(FieldInfo("do_xcom_push", "doXcomPush", "Boolean", default = Present(true)), rows["do_xcom_push"])
        assertFalse(rows.keys.any { it.startsWith("_") })
    }

    @Test
    fun `types past the JVM's limits keep the contract`() {
        val wide = Wide().withF0(1).withF299(0)
        assertWrites("""{"f0": 1, "f299": 0}""", wide)
        assertEquals(wide, Wide.fromJson(wide.toJson()))
        assertNotEquals(wide, wide.withF7(7))
        assertEquals(null to 7L, wide.f7 to wide.f7OrDefault)
        assertThrows<IllegalStateException> { Wide().toJson() }
        assertEquals("code 4999", CodesCodec.fromTree("code 4999"))
        assertFails(INVALID, "") { CodesCodec.fromTree("code 5000") }
    }

    @Test
    fun `an open enum keeps a member that it does not know`() {
        assertEquals(State.PAID, Item.fromJson("""{"qty": 1, "state": "paid"}""").state)
        assertEquals("\"lost\"", State.fromJson("\"lost\"").toJson())
        assertEquals(Level(7), Level.fromJson("7.0"))
        assertFails(INVALID, "/state") { Item.fromJson("""{"qty": 1, "state": 3}""") }
    }

    @Test
    fun `an open union keeps a branch that it does not know`() {
        val json = """{"parts": [{"sides": 5, "kind": "star"}], "kind": "group"}"""
        assertWrites(json, Shape.fromJson(json))
        assertFails(INVALID, "/kind") { Shape.fromJson("""{"kind": 3}""") }
    }

    @Test
    fun `a decimal keeps its value or is out of range`() {
        val json = """{"qty":1,"price":99999999999999.99}"""
        val item = Item.fromJson(json)
        assertEquals(json, item.toJson())
        assertEquals(item, Item.fromTree(JsonTree.parse(json)))
        assertFails(RANGE, "/price") { item.toMessagePack() }
        assertEquals(BigDecimal("19.99"), Item.fromMessagePack(item.withPrice(BigDecimal("19.990")).toMessagePack()).price)
        assertEquals(BigDecimal("0.1"), Item(1).priceOrDefault)
        assertFails(RANGE, "/price") { Item.fromJson("""{"qty": 1, "price": 1e999999999}""") }
    }

    @Test
    fun `an integer with a fraction or an exponent ends below 2^53`() {
        assertEquals(9007199254740991, Codecs.LONG.fromJson("9007199254740991.0"))
        for (text in listOf("9007199254740992.0", "-9007199254740993.0", "9007199254740993e0")) {
            assertFails(RANGE, "") { Codecs.LONG.fromJson(text) }
        }
    }
}
