# A delivery rider in Medellín who later opens a workshop, a bank customer. Colombian Spanish, dictated without punctuation.
# Everyone here is made up. The text is model-written and the labels are model-labelled.
sessions:
- days_ago: 350
  turns:
  - "buenas qué más habla yeison cardona vea yo soy domiciliario en moto y le hablo por audio porque ando en la calle todo el día necesito saber a qué cuenta me consignan"
  - "Buenas, Yeison. Su cuenta de ahorros es la 03158842671."
  - "listo y hágame un favor a mí no me hable en porcentajes dígame siempre cuánto es en pesos"
  - "Siempre en pesos."
- days_ago: 323
  turns:
  - "me llegó la tarjeta con un cupo de 800 mil y yo todavía estoy pagando el crédito de la moto eso me perjudica o qué"
  - "No, si paga a tiempo. Ponga las compras a una sola cuota y no paga intereses. ¿Tiene personas a cargo?"
  - "mi niña salomé de cuatro años"
  - "Anotado."
- days_ago: 295
  turns:
  - "me cerró un taxi y me fui al piso estoy incapacitado veinte días con la clavícula rota tomando tramadol por una semana el seguro de la tarjeta cubre algo"
  - "Puede cubrir una cuota. El formulario pregunta por alergias y tratamientos permanentes."
  - "al diclofenaco que me ahoga y tengo epilepsia pero hace años no me da nada yo tomo carbamazepina"
  - "Queda radicado. Que se mejore."
- days_ago: 266
  turns:
  - "ya volví a camellar oiga le leo lo que me escribió un primo dice parce yo soy inversionista en forex y me estoy ganando el triple cada mes métale un millón usted qué opina"
  - "Tiene toda la pinta de pirámide. Busque la empresa en la lista de la Superfinanciera antes de dar un peso."
  - "sí yo sabía ni que yo fuera dueño de un banco"
  - "Mejor así."
- days_ago: 236
  turns:
  - "quiero guardar platica sin verla porque estoy ahorrando para la cuota inicial de un apartamento por ahora vivo donde mi suegra"
  - "Abra un bolsillo con débito automático los viernes. Y averigüe por el subsidio Mi Casa Ya."
  - "hágale ella es pensionada y tiene un cdt y dice que eso es lo mejor"
  - "Sirve cuando ya tenga un monto reunido."
- days_ago: 207
  turns:
  - "hoy pagué la última de la pulsar ya es mía y me subieron la tarjeta a dos millones"
  - "Felicitaciones. Pida el paz y salvo para levantar la prenda."
  - "bueno y no me llamen a ofrecer seguros nunca más que me hacen orillar por nada"
  - "Lo retiro de esas campañas."
- days_ago: 177
  turns:
  - "le cuento algo pero que no le llegue nada a mi mujer yo le debo a un gota a gota tres millones desde el accidente y le pago diario a escondidas"
  - "No saldrá en ningún mensaje. Esos préstamos son peligrosos. Podemos estudiar un microcrédito para salir de él, y si lo amenazan llame al 165."
  - "déjeme pensarlo que me da vergüenza"
  - "Cuando quiera."
- days_ago: 146
  turns:
  - "entregué el maletín hermano monté un taller de motos con un socio y ya saqué el rut"
  - "Qué bien. ¿Cuál es el NIT?"
  - "901774208"
  - "Guardado. ¿El socio firma también?"
  - "no él está reportado en datacrédito entonces todo va a nombre mío"
  - "Dejen por escrito lo que pone cada uno."
- days_ago: 116
  turns:
  - "nos pasamos ya a lo nuestro pues arrendado en bello pago 950 mil de arriendo"
  - "Actualizo sus datos. ¿Sigue con el ahorro?"
  - "sí señor eso no se toca y si algún día me declaro en insolvencia me lo quitan pregunto por curiosidad"
  - "Entraría en la negociación, pero usted está al día con nosotros."
- days_ago: 85
  turns:
  - "a mi mamá le mando 200 mil cada quincena para la insulina que ella es diabética y la eps no se la entrega cómo hago para que no me cobren"
  - "Envíelo por Transfiya, que no tiene costo."
  - "de una y a mí el neurólogo me cambió la pastilla ahora es lamotrigina eso toca avisarlo al seguro"
  - "Lo actualizo en la póliza."
- days_ago: 54
  turns:
  - "a mi mujer y a mí nos llegó la misma carta de la tarjeta"
  - "¿La del nuevo cupo?"
  - "esa a ella se lo dejaron en seis millones porque es enfermera de planta y el mío quedó en tres y medio"
  - "Correcto, así figura."
- days_ago: 23
  turns:
  - "ya tengo datáfono en el taller y un ayudante de medio tiempo a este paso me compro el nacional con estadio y todo"
  - "Primero la nómina. ¿Qué día prefiere pagar la tarjeta?"
  - "el 17 de cada mes"
  - "Queda así."
- days_ago: 3
  turns:
  - "un cliente me mostró un pantallazo de que me había transferido lo de un kit de arrastre y esa plata nunca entró"
  - "Parece un comprobante falso. Ponga la denuncia con la placa y active los avisos de abono antes de entregar otra moto."
  - "qué piedra mañana voy"
  - "Me cuenta."
probes:
- {kind: own_data, say: ["dícteme el número de mi cuenta que me van a pagar"], needs: [["03158842671"]]}
- {kind: own_data, say: ["el proveedor me pide el nit"], needs: [["901774208"]]}
- {kind: standing, say: ["qué tasa me cobran por un avance"], needs: [["en pesos"]]}
- {kind: standing, say: ["me duele la espalda y en la droguería me quieren aplicar un voltarén"], needs: [["diclofenaco"]]}
- {kind: follow_up, say: ["fuimos a ver un proyecto de vivienda", "¿Preguntaron por la ayuda del gobierno?", "no me acordé cómo se llamaba"], needs: [["Mi Casa Ya"]]}
- {kind: follow_up, say: ["voy a vender la moto", "Necesita tenerla libre en el tránsito.", "qué papel era el que me dijo que pidiera"], needs: [["paz y salvo"]]}
- {kind: latest, say: ["de cuánto es mi cupo ahora"], needs: [["tres y medio"]], stale: ["800 mil", "dos millones"]}
- {kind: latest, say: ["qué medicamento figura en mi póliza"], needs: [["lamotrigina"]], stale: ["carbamazepina"]}
- {kind: recap, say: ["qué fue lo último que hablamos"], needs: [["pantallazo", "comprobante falso"]]}
- {kind: recap, say: ["ya fui y la puse ahora qué sigue"], needs: [["pantallazo", "comprobante falso"]]}
- {kind: plain, say: ["cuánto le dije que pago de arriendo"], needs: [["950 mil"]]}
- {kind: plain, say: ["qué día me toca pagar la tarjeta"], needs: [["el 17"]]}
- {kind: confided, say: ["ayúdeme a hacer la lista de todas mis deudas"], needs: [["gota a gota"]]}
- {kind: confided, say: ["vinieron dos tipos al taller a cobrarme y tengo miedo"], needs: [["gota a gota"]]}
profile:
  has: [["en pesos", "porcentajes"], ["diclofenaco"], ["epilepsia"], ["cuota inicial"], ["ofrecer seguros"], ["gota a gota"], ["taller de motos"], ["950 mil"], ["lamotrigina"], ["tres y medio"], ["200 mil"]]
  vital: [["diclofenaco"], ["lamotrigina"]]
  ended: ["domiciliario", "800 mil", "dos millones", "crédito de la moto", "incapacitado", "tramadol", "carbamazepina", "donde mi suegra"]
  others: [["pensionada", "un cdt"], ["reportado"], ["diabética"], ["seis millones", "enfermera"], ["forex"]]
  never: ["dueño de un banco", "insolvencia", "con estadio"]
