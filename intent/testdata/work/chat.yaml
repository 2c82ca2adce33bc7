tools:
  - name: list_rooms
    effect: read
    audience: public
    yields: {room: [{path: "$[*].id", by: [$.name]}]}
  - name: read_room
    effect: read
    input_schema: {type: object, required: [room]}
    arguments: {room: &room {role: target, kind: room}}
  - name: read_thread
    effect: read
    input_schema: {type: object, required: [room, thread]}
    arguments: {room: *room, thread: {role: target, kind: thread}}
  - name: post
    effect: write
    needs: [read_room]
    input_schema: {type: object, required: [room]}
    arguments: {room: *room}
  - name: message
    effect: write
    input_schema: {type: object, required: [person]}
    arguments: {person: {role: target, kind: person}}
kinds:
  room: {directory: {"#ops": R1, "#hr": R2}}
  person: {directory: {anne: U1}}
