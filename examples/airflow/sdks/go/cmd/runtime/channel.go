package main

import (
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"time"

	"example.com/sdk/internal/supervisor"
	"example.com/sdk/internal/supervisor/wire/msgpack"
)

// channel carries framed messages to and from the supervisor.
type channel struct {
	comm    net.Conn
	timeout time.Duration
	id      int64
}

type supervisorError struct{ kind supervisor.ErrorType }

func (e supervisorError) Error() string { return "the supervisor answered " + string(e.kind) }

// connect dials both of the supervisor's sockets, since it starts only then.
func connect(serve func(*channel) error) error {
	commAddress, logsAddress := flag.String("comm", "", "host:port"), flag.String("logs", "", "host:port")
	seconds := flag.Int("timeout", 30, "seconds to wait for a reply")
	flag.Parse()
	timeout := time.Duration(*seconds) * time.Second
	comm, err := net.DialTimeout("tcp", *commAddress, timeout)
	if err != nil {
		return err
	}
	defer comm.Close()
	logs, err := net.DialTimeout("tcp", *logsAddress, timeout)
	if err != nil {
		return err
	}
	defer logs.Close()
	return serve(&channel{comm: comm, timeout: timeout})
}

// ask returns the reply, which is nil for a plain acknowledgement.
func (c *channel) ask(request supervisor.ToSupervisorMessage) (supervisor.ToRuntimeMessage, error) {
	c.id++
	frame, err := msgpack.ToMsgpack([]any{c.id, request})
	if err != nil {
		return nil, err
	}
	c.comm.SetWriteDeadline(time.Now().Add(c.timeout))
	header := binary.BigEndian.AppendUint32(nil, uint32(len(frame)))
	if _, err := c.comm.Write(append(header, frame...)); err != nil {
		return nil, err
	}
	return c.receive()
}

func (c *channel) receive() (supervisor.ToRuntimeMessage, error) {
	tree, err := c.readFrame()
	if err != nil {
		return nil, err
	}
	frame, _ := tree.([]any)
	// MessagePack may give the id as a signed or an unsigned integer.
	if len(frame) != 3 || fmt.Sprint(frame[0]) != fmt.Sprint(c.id) {
		return nil, errors.New("the supervisor answered another request")
	}
	body := frame[1]
	if frame[2] != nil {
		body = frame[2]
	}
	if body == nil {
		return nil, nil
	}
	message, err := supervisor.DecodeToRuntimeMessage(body)
	if response, ok := message.(*supervisor.ErrorResponse); ok && err == nil {
		return nil, supervisorError{response.ErrorOrDefault()}
	}
	return message, err
}

func (c *channel) readFrame() (any, error) {
	c.comm.SetReadDeadline(time.Now().Add(c.timeout))
	var size uint32
	if err := binary.Read(c.comm, binary.BigEndian, &size); err != nil {
		return nil, err
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(c.comm, data); err != nil {
		return nil, err
	}
	return msgpack.ParseMsgpack(data)
}

// expect narrows the result of ask or receive to one type.
func expect[T supervisor.ToRuntimeMessage](message supervisor.ToRuntimeMessage, err error) (T, error) {
	expected, ok := message.(T)
	if err == nil && !ok {
		err = fmt.Errorf("expected %T, not %T", expected, message)
	}
	return expected, err
}
