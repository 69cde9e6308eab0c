package runtime

import org.junit.jupiter.api.Assertions.assertTrue
import org.junit.jupiter.api.DynamicTest

/** Holds one direction of a hook to the fields that it takes and gives, which are JSON text. */
fun hookExample(
    name: String,
    hook: Hook,
    given: String,
    expected: String,
): DynamicTest =
    DynamicTest.dynamicTest(name) {
        val fields = (JsonTree.parse(given) as Map<*, *>).mapKeys { it.key as String }
        val result = treeOf(hook(fields, {}, { throw AssertionError(it) }))
        assertTrue(Paths.same(result, JsonTree.parse(expected))) { "expected $expected but got ${JsonTree.write(result)}" }
    }
