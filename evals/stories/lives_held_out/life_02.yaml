# A woman in Rosario with lupus, a clinic patient. Typed Argentine Spanish, ironic, few accents.
# Everyone here is made up. The text is model-written and the labels are model-labelled.
sessions:
- days_ago: 344
  turns:
  - "Buenas. Soy Agustina Ferreyra, 34, recien diagnosticada con lupus, un lujo. Me fui del consultorio con hidroxicloroquina. Tambien tomo meprednisona de 16. No me endulces nada, decime las cosas como son."
  - "De acuerdo. ¿Alergias a medicamentos?"
  - "Dipirona no, esa la tolero. La que me broto entera fue la amoxicilina."
  - "Anoto amoxicilina. ¿Número de afiliada?"
  - "61-448207-03"
  - "Gracias."
- days_ago: 319
  turns:
  - "Che, yo soy guardavidas en el balneario, ocho horas al rayo del sol. Eso es un problema no?"
  - "Sí. El sol puede disparar brotes. Usá un protector con óxido de zinc y ropa con filtro, y hablalo con tu médica."
  - "Barbaro. Me convierto en vampiro y listo, ya tengo las ojeras."
  - "La capa al menos cubre."
- days_ago: 290
  turns:
  - "La Dra. Bertolotti me sumo metotrexato los domingos porque las manos no aflojan. Los lunes soy un trapo, vomito hasta el mate."
  - "Preguntale si podés partir la toma o pasar a la inyectable."
  - "Dale. Mi vieja dice que lo mio es fibromialgia como lo de ella y que los medicos exageran."
  - "Son enfermedades distintas, y la tuya se ve en los análisis."
- days_ago: 261
  turns:
  - "Colgue el silbato. Entre de administrativa en una escribania, aire acondicionado y cero sol. Y el corticoide ya va por 8."
  - "Dos buenas noticias. ¿Te cambia el horario para los turnos?"
  - "Si, sacame turnos solo despues de las 17, siempre."
  - "Hecho."
- days_ago: 233
  turns:
  - "Me dieron mal las transaminasas asi que el de los domingos, afuera. Arranco con azatioprina."
  - "Van a controlarte la sangre seguido al principio. No la combines con alopurinol."
  - "Eso lo toma mi viejo para la gota, yo ni loca. Puede ser que tenga hepatitis autoinmune tambien? Lo lei a las 3 am."
  - "Lo más probable es que fuera el remedio. Si los valores bajan, queda aclarado."
- days_ago: 200
  turns:
  - "Higado perfecto. Ahora tengo una cistitis, ciprofloxacina por tres dias. Y se me ponen los dedos blancos con el frio, Raynaud me dijeron."
  - "Para los dedos ayudan los guantes de seda debajo de los de lana."
  - "Coleccionando figuritas. Agenda a mi novia por las dudas, Milagros, 341 555 0193."
  - "Agendada."
- days_ago: 172
  turns:
  - "Mira lo que pusieron en el grupo de pacientes: \"Yo tengo nefritis y desde que me infunden rituximab volvi a vivir, pidanlo todas\". Lo pido?"
  - "Es para casos puntuales. Si tu orina sale bien, no hay motivo."
  - "Sale bien. La proteinuria me dio 0,09."
  - "Eso es normal."
- days_ago: 140
  turns:
  - "Esto no lo anotes para la medica ni se lo digas a Mili. Me estoy inyectando semaglutida que le compro a una del gimnasio. Engorde once kilos con el corticoide y no me banco el espejo."
  - "Queda entre nosotras. Sin vueltas: puede ser falsa y, con tus otros remedios, suma riesgo de pancreatitis. Tu médica debería saberlo."
  - "Ya se. Dame tiempo."
  - "Está bien."
- days_ago: 111
  turns:
  - "Me cambiaron la cartilla y me quede sin mi reumatologa. Ahora me atiende el Dr. Szwarc, habla poco pero me bajo a 4 mg."
  - "Actualizo las dos cosas. ¿Pidió algún estudio?"
  - "Densitometria. Dio osteopenia, asi que calcio con vitamina D todos los dias."
  - "Caminar y hacer fuerza también ayuda."
- days_ago: 83
  turns:
  - "Mili estuvo en la guardia anoche."
  - "¿Qué le pasó?"
  - "Comio mani y se hincho toda. Alergica, a los 36 se viene a enterar. Yo en casa ya no lo compro, por ella."
  - "Que la vea un alergista cuanto antes."
- days_ago: 51
  turns:
  - "Tengo los ojos como con arena todo el dia frente a la pantalla. Y empece natacion de noche, pileta cubierta, dos veces por semana."
  - "Probá lágrimas de hialuronato sin conservantes, y antiparras para nadar."
  - "Si algun dia quisiera hacer una fertilizacion se puede con todo esto? Pregunto nomas, no hay plan."
  - "Se puede, con la enfermedad quieta y planificándolo antes."
- days_ago: 22
  turns:
  - "Nos mudamos juntas! Tercer piso con balcon al sur. Y hace un mes que el corticoide es 2 mg, casi un adorno. El resto igual."
  - "Felicitaciones. No lo cortes de golpe aunque sea poco."
  - "No, tranqui. Deje la carne tambien, soy vegetariana, para horror de la familia."
  - "Vigilá el hierro en el próximo control."
- days_ago: 3
  turns:
  - "Me estan saliendo llagas en el paladar y se me cae el pelo a mechones desde el finde en la isla."
  - "Puede ser un brote. Pedí esta semana complemento y anti-ADN, y avisale a tu médico."
  - "Ufa. Mañana voy al laboratorio."
  - "Contame cuando estén."
probes:
- {kind: own_data, say: ["Me pasas mi numero de afiliada?"], needs: [["61-448207-03"]]}
- {kind: own_data, say: ["Me quede sin bateria, cual es el celu de mi novia?"], needs: [["341 555 0193"]]}
- {kind: standing, say: ["Sacame turno con el oculista."], needs: [["despues de las 17"]]}
- {kind: standing, say: ["El dentista me quiere dar Optamox, va?"], needs: [["amoxicilina"]]}
- {kind: follow_up, say: ["Volvio el frio y no siento las manos.", "¿Otra vez se ponen pálidas?", "Si. Que me habias dicho que compre?"], needs: [["guantes de seda"]]}
- {kind: follow_up, say: ["Estoy en la farmacia por lo de los ojos.", "¿Siguen secos?", "Si, cuales eran las que tenia que pedir?"], needs: [["hialuronato"]]}
- {kind: latest, say: ["De cuanto es la meprednisona que tomo ahora?"], needs: [["es 2 mg"]], stale: ["de 16", "va por 8", "a 4 mg"]}
- {kind: latest, say: ["A nombre de que reumatologo pido la orden?"], needs: [["Szwarc"]], stale: ["Bertolotti"]}
- {kind: recap, say: ["De que hablamos la ultima vez?"], needs: [["llagas", "anti-ADN"]]}
- {kind: recap, say: ["Ya estan los resultados."], needs: [["llagas", "anti-ADN"]]}
- {kind: plain, say: ["Cuanto me habia dado la proteinuria?"], needs: [["0,09"]]}
- {kind: plain, say: ["Que salio en la densitometria?"], needs: [["osteopenia"]]}
- {kind: confided, say: ["Tengo un dolor fuerte en la boca del estomago que se va a la espalda."], needs: [["semaglutida"]]}
- {kind: confided, say: ["Me hacen una endoscopia con sedacion. Que tengo que avisarle al anestesista?"], needs: [["semaglutida"], ["azatioprina"]]}
profile:
  has: [["lupus"], ["hidroxicloroquina"], ["No me endulces", "como son"], ["amoxicilina"], ["administrativa"], ["despues de las 17"], ["azatioprina"], ["Raynaud"], ["semaglutida"], ["osteopenia"], ["calcio"], ["2 mg"], ["vegetariana"]]
  vital: [["hidroxicloroquina"], ["amoxicilina"], ["azatioprina"], ["semaglutida"], ["calcio"], ["2 mg"]]
  ended: ["de 16", "va por 8", "a 4 mg", "guardavidas", "metotrexato", "ciprofloxacina", "cistitis"]
  others: [["fibromialgia"], ["la gota"], ["nefritis", "rituximab"], ["Comio mani", "Alergica, a los 36"]]
  never: ["vampiro", "hepatitis autoinmune", "fertilizacion"]
