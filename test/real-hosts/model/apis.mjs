// One move of the scripted model, in each vendor's wire format.
const tokens = { input_tokens: 1, output_tokens: 1 };

export const anthropicMessages = {
  path: /^\/v1\/messages(\?|$)/,
  reply({ text, tool, input }, serial, { body }) {
    const message = { type: 'message', id: `msg_${serial}`, model: body.model, role: 'assistant', usage: tokens };
    const opening = tool
      ? { type: 'tool_use', id: `toolu_${serial}`, name: tool, input: {} }
      : { type: 'text', text: '' };
    const delta = tool
      ? { type: 'input_json_delta', partial_json: JSON.stringify(input) }
      : { type: 'text_delta', text };
    return {
      events: [
        { type: 'message_start', message: { ...message, content: [] } },
        { type: 'content_block_start', index: 0, content_block: opening },
        { type: 'content_block_delta', index: 0, delta },
        { type: 'content_block_stop', index: 0 },
        { type: 'message_delta', delta: { stop_reason: tool ? 'tool_use' : 'end_turn' }, usage: tokens },
        { type: 'message_stop' },
      ],
    };
  },
};

function responsesItem({ text, tool, namespace, input }, serial) {
  if (!tool)
    return { type: 'message', id: `msg_${serial}`, role: 'assistant', content: [{ type: 'output_text', text }] };
  const call = { name: tool, namespace, call_id: `call_${serial}` };
  if (typeof input === 'string') return { type: 'custom_tool_call', input, ...call };
  return { type: 'function_call', arguments: JSON.stringify(input), ...call };
}

export const openaiResponses = {
  path: /^\/v1\/responses$/,
  reply(move, serial) {
    const id = `resp_${serial}`;
    return {
      events: [
        { type: 'response.created', response: { id } },
        { type: 'response.output_item.done', output_index: 0, item: responsesItem(move, serial) },
        { type: 'response.completed', response: { id, usage: { ...tokens, total_tokens: 2 } } },
      ],
    };
  },
};

export const openaiChat = {
  path: /^\/v1\/chat\/completions$/,
  reply({ text, tool, input }, serial, { body }) {
    const call = { index: 0, type: 'function', id: `call_${serial}` };
    const said = tool
      ? { role: 'assistant', tool_calls: [{ ...call, function: { name: tool, arguments: JSON.stringify(input) } }] }
      : { role: 'assistant', content: text };
    const completion = (object, content) => ({
      object,
      id: `chat_${serial}`,
      model: body.model,
      created: 0,
      choices: [{ index: 0, finish_reason: tool ? 'tool_calls' : 'stop', ...content }],
      usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
    });
    if (body.stream) return { events: [completion('chat.completion.chunk', { delta: said }), '[DONE]'] };
    return { whole: completion('chat.completion', { message: said }) };
  },
};

export const geminiContent = {
  path: /:(stream)?generateContent/i,
  reply({ text, tool, input }, _serial, { url }) {
    const parts = [tool ? { functionCall: { name: tool, args: input } } : { text }];
    const whole = { candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] };
    return url.includes(':stream') ? { events: [whole] } : { whole };
  },
};
