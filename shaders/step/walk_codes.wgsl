// Lets `walk`, which knows states, answer for codes. The table ends with the map each way.

fn look_up(codes: array<u32, 9>) -> u32 {
    var states: array<u32, 9>;
    #for place in 9
    states[$place] = table[STATE_OF_CODE + codes[$place]];
    #end
    let answer = walk(states);
    let encoded = (answer & ~255u) | table[CODE_OF_STATE + (answer & 255u)];
    return select(encoded, answer, (answer & ANSWER_DEFER) != 0u);
}
