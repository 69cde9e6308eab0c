package example.sdk

import example.sdk.supervisor.ErrorResponse
import example.sdk.supervisor.ToRuntimeMessage
import example.sdk.supervisor.ToSupervisorMessage
import example.sdk.supervisor.runtime.MessagePackTree
import java.io.DataInputStream
import java.io.DataOutputStream
import java.net.InetSocketAddress
import java.net.Socket

class SupervisorException(
    val response: ErrorResponse,
) : RuntimeException("the supervisor answered ${response.errorOrDefault}")

/** Framed messages to and from the supervisor. */
class Channel(
    comm: Socket,
) {
    private val input = DataInputStream(comm.getInputStream().buffered())
    private val output = DataOutputStream(comm.getOutputStream().buffered())
    private var id = 0L

    /** Returns the reply, which is null for a plain acknowledgement. */
    fun ask(request: ToSupervisorMessage): ToRuntimeMessage? {
        val frame = MessagePackTree.write(listOf(++id, request))
        output.writeInt(frame.size)
        output.write(frame)
        output.flush()
        return receive()
    }

    fun receive(): ToRuntimeMessage? {
        val frame = ByteArray(input.readInt()).also(input::readFully)
        val (frameId, body, error) = MessagePackTree.parse(frame) as List<*>
        check((frameId as Number).toLong() == id) { "the supervisor answered another request" }
        val message = (error ?: body)?.let(ToRuntimeMessage::fromTree)
        if (message is ErrorResponse) throw SupervisorException(message)
        return message
    }
}

/** The supervisor starts only once both of its sockets are connected. */
fun connect(
    args: Array<String>,
    serve: (Channel) -> Unit,
) {
    val options = args.associate { it.substringBefore('=') to it.substringAfter('=') }
    val timeout = options.getOrDefault("--timeout", "30").toInt() * 1000

    fun dial(option: String) =
        Socket().apply {
            val (host, port) = options.getValue(option).split(':')
            soTimeout = timeout
            connect(InetSocketAddress(host, port.toInt()), timeout)
        }
    dial("--comm").use { comm -> dial("--logs").use { serve(Channel(comm)) } }
}
