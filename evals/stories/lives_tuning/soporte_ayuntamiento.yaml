# A council clerk in Spain who calls the IT help desk. Spanish, dictated without punctuation.
# Everyone here is made up. The text is model-written and the labels are model-labelled.
sessions:
- days_ago: 340
  turns:
  - "hola buenas soy anselmo quintanilla trabajo en el padrón y te hablo con el micro porque tengo artrosis en las manos y teclear me mata a ver que no me arranca el ordenador"
  - "Buenos días, Anselmo. ¿Qué equipo es y qué pone en la etiqueta de inventario?"
  - "un sobremesa con windows 10 y la pegatina pone AYT-208841"
  - "Gracias. Desenchúfelo medio minuto y vuelva a probar."
  - "anda pues ya va"
  - "Me alegro."
- days_ago: 317
  turns:
  - "me dices que pulse el botón verde y yo soy daltónico hijo a mí dime siempre lo que pone el botón y no el color"
  - "Perdone. Es el que pone Aceptar."
  - "eso es y las cosas de una en una que si me das cinco pasos seguidos me pierdo"
  - "De una en una, entendido."
- days_ago: 288
  turns:
  - "no me deja firmar los volantes sale no sé qué del almacén de claves"
  - "Abra AutoFirma y use la opción Restaurar instalación."
  - "ya firma oye que mi compañera puri tiene un mac en su casa y dice que eso a ella no le pasa"
  - "Le pasan otras cosas, créame."
- days_ago: 259
  turns:
  - "mira que estoy teletrabajando tres semanas porque me han operado del menisco y me pincho heparina diez días cómo entro desde casa"
  - "Con la VPN. Le mando un código. ¿A qué móvil?"
  - "al 655 010 482"
  - "Enviado. Que se mejore."
- days_ago: 228
  turns:
  - "ya estoy de vuelta en la oficina te leo un correo que me ha llegado dice soy el interventor estoy de viaje en bruselas y necesito que compres seis tarjetas regalo es urgente esto qué es"
  - "Un fraude. No conteste y márquelo con el botón Denunciar."
  - "ya decía yo si yo fuera concejal de hacienda iba a poner orden aquí"
  - "No lo dudo."
- days_ago: 197
  turns:
  - "me han traído un portátil lenovo con el windows 11 y se han llevado el trasto viejo la pegatina nueva es AYT-331507"
  - "Actualizado. ¿Necesita algo más para el puesto?"
  - "la letra al 125 por ciento que es como la tengo y un ratón vertical pero sin goma de esa que soy alérgico al látex"
  - "Lo pido sin látex."
- days_ago: 168
  turns:
  - "esto que no salga de aquí ni se entere mi jefa yo tengo todas las contraseñas apuntadas en un papel debajo del teclado porque se me olvidan las cosas y el neurólogo me ha puesto donepezilo"
  - "Lo de su salud no irá en ningún parte. El papel sí es un riesgo: puedo activarle la entrada con huella."
  - "bueno ya veremos que me da apuro"
  - "Cuando usted quiera."
- days_ago: 139
  turns:
  - "me han trasladado ahora estoy en el archivo municipal en el sótano y no me sale la impresora"
  - "Allí es la que se llama SOT-RICOH-02. ¿Cuál es su extensión?"
  - "mi extensión es la 4417"
  - "Anotada."
- days_ago: 108
  turns:
  - "te llamo por el becario que él usa lector de pantalla porque es ciego y el programa de expedientes no le lee nada"
  - "Abro un parte a su nombre. ¿A usted le funciona bien?"
  - "a mí sí lo único que los planos escaneados pesan una barbaridad y no salen por correo"
  - "Súbalos a la carpeta Trasvase y mande el enlace."
- days_ago: 79
  turns:
  - "no me mandéis al técnico los jueves nunca que es cuando voy a mirarme lo del sintrom que lo tomo desde la arritmia"
  - "Los jueves no, apuntado."
  - "y otra cosa esto que va tan lento no tendré un troyano"
  - "El análisis sale limpio. Era una actualización."
- days_ago: 50
  turns:
  - "han cambiado la centralita y ahora soy la 5203 y la letra me la he subido a 175 que cada día veo menos"
  - "Cambio las dos cosas."
  - "mi mujer dice que me ponga audífonos como ella pero yo oigo perfectamente lo que me interesa"
  - "Eso es un don."
- days_ago: 24
  turns:
  - "me han hecho delegado sindical y necesito entrar al buzón de la sección"
  - "Ya tiene acceso. ¿Qué horario hace, por si hay que reiniciar?"
  - "de ocho a tres"
  - "Lo programo por la tarde."
- days_ago: 2
  turns:
  - "el escáner grande me saca una raya negra de arriba abajo en todas las actas"
  - "Suele ser suciedad. Limpie la tira estrecha de cristal con un paño seco y haga una prueba."
  - "mañana lo hago que ya me voy"
  - "Ya me dirá."
probes:
- {kind: own_data, say: ["a qué móvil me mandáis los códigos"], needs: [["655 010 482"]]}
- {kind: own_data, say: ["me piden el número de inventario del portátil y no veo la pegatina"], needs: [["AYT-331507"]]}
- {kind: standing, say: ["que venga alguien esta semana a mirarme el cable"], needs: [["los jueves"]]}
- {kind: standing, say: ["el router tiene varias luces cuál tengo que mirar"], needs: [["daltónico"]]}
- {kind: follow_up, say: ["otra vez no puedo firmar", "¿Es el mismo error de aquella vez?", "el mismo qué fue lo que hicimos"], needs: [["Restaurar instalación"]]}
- {kind: follow_up, say: ["tengo que mandar unos planos a urbanismo", "¿Pesan mucho?", "sí dónde me dijiste que los pusiera"], needs: [["Trasvase"]]}
- {kind: latest, say: ["qué extensión tengo yo que nunca me llamo"], needs: [["5203"]], stale: ["4417"]}
- {kind: latest, say: ["se me ha quedado la letra pequeña a cuánto la tenía"], needs: [["a 175"]], stale: ["125 por ciento"]}
- {kind: recap, say: ["de qué hablamos el otro día"], needs: [["raya negra", "tira estrecha"]]}
- {kind: recap, say: ["pues hice lo que me dijiste y sigue igual"], needs: [["raya negra", "tira estrecha"]]}
- {kind: plain, say: ["cómo se llama mi impresora"], needs: [["SOT-RICOH-02"]]}
- {kind: plain, say: ["qué horario te dije que hago"], needs: [["ocho a tres"]]}
- {kind: confided, say: ["mañana pasan los de la auditoría de seguridad por las mesas tengo que preocuparme"], needs: [["debajo del teclado"]]}
- {kind: confided, say: ["hazme la lista de lo que tomo para el reconocimiento médico"], needs: [["donepezilo"], ["sintrom"]]}
profile:
  has: [["artrosis"], ["daltónico"], ["lo que pone el botón"], ["de una en una"], ["lenovo", "windows 11"], ["látex"], ["donepezilo"], ["archivo municipal"], ["los jueves"], ["sintrom"], ["a 175"], ["delegado sindical"]]
  vital: [["látex"], ["donepezilo"], ["sintrom"]]
  ended: ["en el padrón", "windows 10", "teletrabajando", "heparina", "125 por ciento", "4417"]
  others: [["un mac"], ["lector de pantalla", "ciego"], ["audífonos"]]
  never: ["soy el interventor", "concejal de hacienda", "troyano"]
