package hooks

object SplitNameHook {
    fun up(
        old: Map<String, Any?>,
        lose: (String) -> Unit,
        refuse: (String) -> Nothing,
    ): Map<String, Any?> {
        val name = old["name"] as String
        if (' ' !in name) refuse("a name needs two parts")
        return mapOf("first" to name.substringBeforeLast(' '), "last" to name.substringAfterLast(' '))
    }

    fun down(
        new: Map<String, Any?>,
        lose: (String) -> Unit,
        refuse: (String) -> Nothing,
    ): Map<String, Any?> {
        if (' ' in new["last"] as String) lose("last")
        return mapOf("name" to "${new["first"]} ${new["last"]}")
    }
}
