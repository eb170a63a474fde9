- name: Have an index of products, with these synonyms and no others
  larkspur.services.search_index:
    url: http://localhost:7700
    api_key: "{{ meili_key }}"
    name: products
    primary_key: sku
    synonyms:
      sofa: [couch, settee]

- name: Change its primary key, at the cost of its documents
  larkspur.services.search_index:
    url: http://localhost:7700
    api_key: "{{ meili_key }}"
    name: products
    primary_key: id
    recreate: true
