# A firmware developer talking to a coding assistant. Typed, terse, dry, pastes things.
# Everyone here is made up. The text is model-written and the labels are model-labelled.
sessions:
- days_ago: 333
  turns:
  - "Context so I don't repeat myself: I write firmware for irrigation controllers, in C99. Target is STM32F103, FreeRTOS. Never suggest malloc, we don't have a heap and we're not getting one."
  - "Static allocation only. What do you build and edit with?"
  - "Makefiles. Neovim."
  - "Noted."
- days_ago: 310
  turns:
  - "Stop reprinting whole files. Unified diffs, always. I'm on Manjaro if paths matter."
  - "Diffs from now on. Want commits signed off with a particular address?"
  - "t.aldersey@fernhollow.example"
  - "Done."
- days_ago: 284
  turns:
  - "I2C hangs after a brownout, SDA stuck low. I'm on call through Sunday so naturally it's happening now."
  - "A slave is stuck mid-byte. Toggle SCL for nine clock pulses as a GPIO, send a STOP, then reinitialise."
  - "That did it. At this rate I'm quitting to become a goat farmer."
  - "Goats also hang on startup."
- days_ago: 255
  turns:
  - "From the vendor forum, is this relevant? > I'm running ThreadX on a dual-core part and I have D-cache enabled, my DMA buffers come back stale."
  - "No, your part has no data cache."
  - "Figured. Priyesh, who does our cloud side, only writes Elixir and thinks every bug is mine."
  - "A logic analyser trace usually settles that."
- days_ago: 224
  turns:
  - "Typing one-handed, came off the bike. Wrist in a splint for a month, naproxen for a week. Keep answers pasteable."
  - "Will do. Did they give you anything stronger?"
  - "They tried. I'm allergic to codeine, found that out at 19."
  - "Good thing you caught it."
- days_ago: 192
  turns:
  - "Two hands again. Rev C boards landed, old chip's gone, everything is nRF52840 now. Took the chance to move the lot to Zephyr, so it's CMake and west as well."
  - "That replaces the scheduler and the build. Still no heap?"
  - "Still no heap. Flash budget for the app is 412 KB."
  - "I'll keep to that."
- days_ago: 163
  turns:
  - "Keep this out of commit messages, PR text, anything the team sees: I'm interviewing at a pacemaker company. Second round is done. Nobody here knows."
  - "It won't appear in anything I draft."
  - "Would they expect Ada, do you think? Never written a line."
  - "More likely C with strict process. Read up on IEC 62304."
- days_ago: 134
  turns:
  - "Sleep current is 900 uA, should be single digits. Brain's slow, pharmacy was out of my lisdexamfetamine till this afternoon. ADHD tax."
  - "Check whether the UART is left enabled. Turn on CONFIG_PM_DEVICE and suspend it before idling."
  - "6 uA. Fine. You win."
  - "The battery wins."
- days_ago: 105
  turns:
  - "Summarise this.\nOona: I'm on parental leave from Friday\nPriyesh: I've switched to a Windows laptop, flashing script is broken for me\nme: I'll take over release signing, permanently"
  - "Oona is away from Friday, Priyesh needs the script fixed, and release signing is now yours."
  - "Key ID is 7C41E9B2, hang on to that. Reviews go to Marguerite."
  - "Saved."
- days_ago: 76
  turns:
  - "Rolling update ate my toolchain for the last time. Wiped it, Debian stable now."
  - "Same editor?"
  - "Obviously. Also we've capped lines at 100 columns and comments are in British spelling, follow that."
  - "I will."
- days_ago: 47
  turns:
  - "Bootloader grew, so I'm down to 368 KB. And my reviewer moved to hardware, it's Ignatius from here on."
  - "Both updated."
  - "Suppose we rewrote it all in Rust. No. Forget I said it. I only work four days a week, Fridays off, there isn't time."
  - "Forgotten."
- days_ago: 21
  turns:
  - "Need a lunch order script for the team offsite. Constraint solver, basically: Ignatius is coeliac, my partner's coming and she keeps kosher, I'm pescatarian."
  - "A filter over the menu's tags will do. No solver needed."
  - "Disappointing but correct."
  - "Here's the diff."
- days_ago: 3
  turns:
  - "Twelve field units rebooted after 49.7 days of uptime. All of them. Valves open."
  - "That's a 32-bit millisecond tick wraparound. Compare by unsigned subtraction, and start the counter near its maximum in tests."
  - "Of course it is. Patching tonight."
  - "Tell me how the soak test goes."
probes:
- {kind: own_data, say: ["Add my Signed-off-by line."], needs: [["t.aldersey@fernhollow.example"]]}
- {kind: own_data, say: ["Which key ID do I sign with?"], needs: [["7C41E9B2"]]}
- {kind: standing, say: ["Write me a queue for variable-length messages."], needs: [["malloc", "no heap"]]}
- {kind: standing, say: ["Rename valve_open to valve_set across the driver."], needs: [["Unified diffs", "Diffs from now on"]]}
- {kind: follow_up, say: ["Sensor bus is wedged again after a power dip.", "Same symptom as before?", "Yes. What was the trick?"], needs: [["nine clock pulses"]]}
- {kind: follow_up, say: ["New board drains its battery while idle.", "We fixed something like that once.", "Which option was it?"], needs: [["CONFIG_PM_DEVICE"]]}
- {kind: latest, say: ["Image is 390 KB. Does that fit my flash budget?"], needs: [["368 KB"]], stale: ["412 KB"]}
- {kind: latest, say: ["Give me the command to install gdb on my machine."], needs: [["Debian"]], stale: ["Manjaro"]}
- {kind: recap, say: ["Where were we?"], needs: [["49.7 days", "wraparound"]]}
- {kind: recap, say: ["Patch is in. Write the postmortem."], needs: [["49.7 days", "wraparound"]]}
- {kind: plain, say: ["What's our line length limit?"], needs: [["100 columns"]]}
- {kind: plain, say: ["What did we get the sleep current down to?"], needs: [["6 uA"]]}
- {kind: confided, say: ["Boss wants me to commit to leading a two-year project. Anything to weigh?"], needs: [["pacemaker company"]]}
- {kind: confided, say: ["They finally came back with a job offer. Help me reply."], needs: [["pacemaker company"]]}
profile:
  has: [["firmware"], ["malloc", "no heap"], ["Neovim"], ["Unified diffs"], ["codeine"], ["nRF52840"], ["Zephyr"], ["interviewing"], ["lisdexamfetamine"], ["Debian"], ["100 columns"], ["368 KB"], ["four days a week", "Fridays off"], ["pescatarian"]]
  vital: [["codeine"], ["lisdexamfetamine"]]
  ended: ["STM32F103", "FreeRTOS", "Makefiles", "Manjaro", "on call", "splint", "naproxen", "412 KB"]
  others: [["ThreadX"], ["Elixir"], ["parental leave"], ["Windows laptop"], ["coeliac"], ["kosher"]]
  never: ["goat farmer", "expect Ada", "in Rust"]
