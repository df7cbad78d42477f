# --bootstrap-server. Without its libraries the layer only says that they are missing.
find_library(LIBRDKAFKA rdkafka)
find_path(LIBRDKAFKA_HEADERS librdkafka/rdkafka.h)
find_package(OpenSSL QUIET COMPONENTS Crypto)

if(HIGHWATER_LIVE AND LIBRDKAFKA AND LIBRDKAFKA_HEADERS AND OpenSSL_FOUND)
  set(has_live ON)
  highwater_layer(live src/scenario/live WITH rdkafka
                  PUBLIC highwater::import PRIVATE fmt::fmt ${LIBRDKAFKA} OpenSSL::Crypto)
  target_include_directories(highwater_live SYSTEM PUBLIC ${LIBRDKAFKA_HEADERS})
else()
  message(STATUS "--bootstrap-server is left out: it needs librdkafka 2.0 and OpenSSL")
  highwater_layer(live src/scenario/live WITH absent PUBLIC highwater::import PRIVATE fmt::fmt)
endif()
