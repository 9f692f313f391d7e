package hook

import "leastgrant.example/leastgrant/core/jsondoc"

// AppendWithCommand appends a tool's input with its member "command" replaced,
// for agents that take a rewrite as a whole new input.
func AppendWithCommand(dst []byte, input jsondoc.Value, command string) []byte {
	dst = jsondoc.AppendString(append(dst, `{"command":`...), command)
	for key, value := range input.Members() {
		if key != "command" {
			dst = jsondoc.AppendString(append(dst, ','), key)
			dst = append(append(dst, ':'), value.Raw()...)
		}
	}
	return append(dst, '}')
}
