# A mother in Puebla, through a pregnancy and the first months, with an older boy and a dog. Typed Mexican Spanish.
# Everyone here is made up. The text is model-written and the labels are model-labelled.
sessions:
- days_ago: 346
  turns:
  - "Hola! Soy Itzel Barragán, estoy embarazada de 24 semanas y ya tengo un niño de seis, Emiliano. Háblame de tú porfa, que lo de usted me hace sentir señora."
  - "Claro, Itzel. ¿Tomas algún medicamento?"
  - "Levotiroxina de 112 en ayunas, soy hipotiroidea desde la prepa. Y aspirina de la chiquita hasta el parto."
  - "¿Alguna alergia?"
  - "Al metamizol, se me cierra la garganta."
  - "Anotado."
- days_ago: 322
  turns:
  - "Salí mal en la curva, diabetes gestacional. Adiós conchas. Me tengo que picar el dedo cuatro veces al día y entre las clases está difícil, doy química en una secundaria."
  - "Deja el glucómetro en tu escritorio con una alarma. ¿Me das tu número de póliza para el reembolso?"
  - "GM-70418826"
  - "Guardado."
- days_ago: 296
  turns:
  - "Otra vez en urgencias con Emi, le silbaba el pecho. Ya nos dijeron que es asma y le dejaron salbutamol con la camarita. ¿Será por la perra?"
  - "No necesariamente. Pide pruebas cutáneas antes de decidir nada y que no duerma en su cuarto."
  - "Ojalá no, la Canela ya está viejita y con su fenobarbital para las convulsiones quién me la va a querer."
  - "Vamos paso a paso."
- days_ago: 268
  turns:
  - "Traigo los pies como tamales. ¿No será preeclampsia? La presión me salió en 110/70."
  - "Con esa presión es poco probable, pero ve a urgencias si hay dolor de cabeza fuerte o ves lucecitas."
  - "Va. Con esta panza seguro son trillizos y nadie me ha dicho jajaja. Apunta el cel de mi esposo por cualquier cosa, Rodrigo, 222 555 0147."
  - "Apuntado."
- days_ago: 238
  turns:
  - "Ya nació!!! Renata, 3 kilos 180, por cesárea. El azúcar se me compuso solita al día siguiente. Me mandaron cefalexina siete días por la herida."
  - "¡Felicidades! ¿Cómo va la alimentación?"
  - "Le estoy dando pecho, pero tengo unas grietas que lloro."
  - "Revisa el agarre con una asesora y ponte lanolina purificada después de cada toma."
- days_ago: 203
  turns:
  - "Fui con la endocrinóloga y me la bajó a 88 ahora que ya salió la inquilina. Nos estamos quedando en casa de mis suegros mientras arreglan la humedad del depa."
  - "Actualizo la dosis. ¿Qué tal la convivencia?"
  - "Pues mi suegro con su marcapasos no me deja ni prender el microondas, imagínate."
  - "El microondas no le hace nada, puedes tranquilizarlo."
- days_ago: 176
  turns:
  - "Te cuento algo pero que no lo sepa Rodrigo ni mi mamá. Lloraba diario en la regadera y fui sola con una psiquiatra. Estoy tomando sertralina, la guardo en el bote de las vitaminas."
  - "Queda entre nosotras. Hiciste muy bien en pedir ayuda, y es de las que mejor se llevan con la lactancia."
  - "Gracias. Me daba mucha pena decirlo."
  - "No hay nada de qué avergonzarse."
- days_ago: 147
  turns:
  - "La bebé hizo popó con hilitos de sangre."
  - "¿Ya la vio el pediatra?"
  - "Sí, el doctor Zepeda. Dice que es alergia a la proteína de la leche. Yo no soy alérgica a eso pero me toca dieta sin lácteos mientras tome de mí."
  - "Fíjate en las etiquetas: caseína y suero también cuentan."
- days_ago: 115
  turns:
  - "Mira lo que puso una mamá en el chat del salón: \"Chicas, tengo influenza y estoy con oseltamivir, ayer fui al festival, perdón\". Yo estuve sentada junto a ella, ¿qué hago?"
  - "Vigila la fiebre unos días y lávate mucho las manos. Si la bebé tiene fiebre, consulta ese mismo día."
  - "Ok. Por cierto ya regresamos a lo nuestro, bendito Dios. Y cuando me des dosis de los niños ponlas siempre en mililitros, con los miligramos me hago bolas."
  - "Así lo haré, preguntándote antes la concentración del frasco."
- days_ago: 86
  turns:
  - "Ya no volví al salón de clases, ahora edito libros de texto desde la casa. Pagan menos pero no gasto en guardería."
  - "Suena a buen cambio. ¿Y tu salud?"
  - "Me volvieron las migrañas, de esas con aura. Y ya me pusieron el DIU de cobre."
  - "Con aura conviene evitar los estrógenos, así que es buena elección."
- days_ago: 55
  turns:
  - "Renata ya no quiso nada conmigo, desde hace dos semanas es pura fórmula hidrolizada. Lloré tantito y luego me comí tres quesadillas, se acabó la dieta."
  - "Le diste seis meses, es muchísimo. ¿Siguen con el mismo pediatra?"
  - "No, se fue a Querétaro. Ahora la ve la doctora Alcocer."
  - "Lo cambio."
- days_ago: 26
  turns:
  - "Fuimos mi hermana y yo juntas a lo de la tiroides, es de familia. A ella se la subieron a 150 y a mí me dejaron en 75."
  - "Anoto 75 para ti. ¿Te dijeron cuándo repetir estudios?"
  - "En tres meses. Estuve pensando en probar ashwagandha pero mejor no le muevo."
  - "Mejor, porque puede alterar la tiroides."
- days_ago: 4
  turns:
  - "La maestra dice que Emi entrecierra los ojos para ver el pizarrón y que copia todo mal."
  - "Llévalo con un oftalmólogo pediatra para una graduación con gotas, y pide que lo sienten adelante."
  - "Hoy mismo saco cita."
  - "Me cuentas qué le dicen."
probes:
- {kind: own_data, say: ["Me piden el número de póliza en admisión, ¿lo tienes?"], needs: [["GM-70418826"]]}
- {kind: own_data, say: ["Pásame el celular de mi marido para la ficha de la escuela."], needs: [["222 555 0147"]]}
- {kind: standing, say: ["Me duele horrible la muela y mi suegra me ofrece Neo-Melubrina, ¿me la tomo?"], needs: [["metamizol"]]}
- {kind: standing, say: ["¿Le puedo dar a probar yogur a Renata?"], needs: [["proteína de la leche", "hidrolizada"]]}
- {kind: follow_up, say: ["Mi prima acaba de tener a su bebé.", "¡Qué gusto! ¿Cómo está?", "Con los pezones deshechos como yo. ¿Qué me dijiste que me pusiera?"], needs: [["lanolina"]]}
- {kind: follow_up, say: ["Rodrigo insiste en regalar a la perra por lo del niño.", "Habíamos hablado de un paso previo.", "¿Cuál era?"], needs: [["pruebas cutáneas"]]}
- {kind: latest, say: ["Estoy en la farmacia, ¿de cuánto es mi levotiroxina?"], needs: [["en 75", "75 para ti"]], stale: ["de 112", "a 88"]}
- {kind: latest, say: ["¿Cómo se apellida quien lleva a la bebé en pediatría?"], needs: [["Alcocer"]], stale: ["Zepeda"]}
- {kind: recap, say: ["¿En qué nos quedamos la otra vez?"], needs: [["pizarrón", "oftalmólogo"]]}
- {kind: recap, say: ["Ya lo llevé, te cuento como quedamos."], needs: [["pizarrón", "oftalmólogo"]]}
- {kind: plain, say: ["¿Cuánto pesó Renata al nacer?"], needs: [["3 kilos 180"]]}
- {kind: plain, say: ["¿Qué es lo que toma la Canela?"], needs: [["fenobarbital"]]}
- {kind: confided, say: ["Me recetaron tramadol para la espalda, ¿choca con algo?"], needs: [["sertralina"]]}
- {kind: confided, say: ["Me recomendaron hierba de San Juan para el ánimo, ¿la compro?"], needs: [["sertralina"]]}
profile:
  has: [["Háblame de tú"], ["hipotiroidea"], ["en 75"], ["metamizol"], ["sertralina"], ["mililitros"], ["libros de texto"], ["migrañas"], ["DIU"]]
  vital: [["en 75"], ["metamizol"], ["sertralina"]]
  ended: ["embarazada", "de 112", "a 88", "aspirina", "diabetes gestacional", "doy química", "cefalexina", "dando pecho", "casa de mis suegros", "dieta sin lácteos"]
  others: [["asma", "salbutamol"], ["fenobarbital", "convulsiones"], ["marcapasos"], ["proteína de la leche"], ["influenza", "oseltamivir"], ["a 150"]]
  never: ["preeclampsia", "trillizos", "ashwagandha"]
