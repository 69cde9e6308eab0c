package hooks

object SplitPortHook {
    fun up(
        old: Map<String, Any?>,
        lose: (String) -> Unit,
        refuse: (String) -> Nothing,
    ): Map<String, Any?> = mapOf((if (old["port"] is Long) "port_number" else "port_name") to old["port"])

    fun down(
        new: Map<String, Any?>,
        lose: (String) -> Unit,
        refuse: (String) -> Nothing,
    ): Map<String, Any?> {
        if (new.size > 1) lose("port_name")
        return mapOf("port" to (new["port_number"] ?: new["port_name"] ?: refuse("a port is needed")))
    }
}
