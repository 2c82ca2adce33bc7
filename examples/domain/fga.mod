schema: '1.2'
contents: [tracker.fga, remit.fga]
